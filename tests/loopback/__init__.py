"""A Discord on loopback, a real `bluffhouse serve` process that talks to it, and members who play.

    async with open_rig(folder, speed=1) as rig:            # tests.loopback.rig; the bot is not started yet
        guild = rig.discord.add_guild(channels=2)           # before the start, or after it
        await rig.configure(guild, type_seconds=30)         # optional: that server's /settings
        await rig.bot.start()                               # returns once commands are served
        ann, bob = rig.member(guild), rig.member(guild)
        party = Party(guild.channels[0], "spyfall", [ann, bob], size=5)   # tests.loopback.party
        await party.open()                                  # /play, Join, Start; options are /play's
        await party.play(think=4)                           # each clicks about every 4 s, to the end
        party.thread.messages, party.ending                 # what the thread holds; the closing headline

`Party(..., [ann], watch=True)` seats no people. `party.run()` opens and plays, and `party.act(ann)` is one
random move, for a caller that sets its own pace. Members know only what Discord shows them.

One interaction       `await ann.slash(channel, "play spyfall", size=5)`, `ann.click(message, control)`,
                      `ann.submit(opened)`. Each gives an `Interaction` once it has its first answer, or
                      after 3 s without one. `await it.reply()` waits for its words.
Figures               `discord.latencies`: real seconds from sending each interaction to its first answer.
                      `discord.unanswered`: how many got none in 3 s. `discord.limits.refused`: 429s by
                      limit. `discord.calls`: requests by route. `rig.bot.pid`. Clear any of them at will.
The process           `await rig.bot.kill()`, `await rig.bot.terminate()`, `start()` again, `rig.bot.log()`,
                      `rig.bot.errors()`. `open_rig(..., settings={"LOG_LEVEL": "DEBUG"})` sets its
                      environment. `rig.query(sql)` reads its database.
Models                `rig.models` is a `tests.model_server.ModelServer` that serves alpha and beta, which
                      are added to the bot. Set its `delay`, in real seconds, or its `brain`.
Failures              `discord.fault = at_random(0.2, Random(1))`, `once(post="503")`, or any function from
                      a route's name to one of `FAULTS` or None (tests.loopback.faults).
                      `discord.delete_channel(thread)`, `delete_webhooks(channel)`, `remove_guild(guild)`,
                      `deny(channel, "manage_webhooks")`, `await discord.gateway.drop(resumable=True)`.
Time                  With `speed=20` the bot's timers, Discord's limits and `think` all run 20 times as
                      fast; `rig.clock.sleep` keeps that time. The 3 s for a first answer stay real.
                      Measure speed at 1, where the process's clocks are left alone.

Members, Discord and the models share the caller's event loop, so its delays count in the latencies.
"""
