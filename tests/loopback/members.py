"""A member of a server, who sends the interactions that Discord's client would."""

from itertools import count

from tests.loopback.world import user

COMMAND, CLICK, TYPING, SUBMIT = 2, 3, 4, 5
_OPTION_TYPES = {str: 3, int: 4, bool: 5, float: 10}
_lines = count(1)


class Member:
    def __init__(self, discord, guild, rng):
        self.discord, self.guild, self.rng, self.id = discord, guild, rng, discord.new_id()
        self._user = user(self.id, f"member{self.id % 100_000}")

    async def slash(self, channel, command, *, typing=None, **given):
        """With `typing`, which names one of the options, it asks for that option's suggestions."""
        options = [
            {"name": name, "type": _OPTION_TYPES[type(v)], "value": v, "focused": name == typing}
            for name, v in given.items()
        ]
        name, *inner = command.split()
        for depth, word in enumerate(reversed(inner), 1):
            options = [{"name": word, "type": depth, "options": options}]
        data = {"id": "1", "name": name, "type": 1, "options": options}
        return await self.discord.interact(self._user, channel, TYPING if typing else COMMAND, data)

    async def click(self, message, control):
        """Press a button, or pick any value of a select. `control` is its JSON, or a button's label."""
        control = message.control(control) if isinstance(control, str) else control
        data = {"custom_id": control["custom_id"], "component_type": control["type"]} | self._pick(control)
        return await self.discord.interact(self._user, message.channel, CLICK, data, message)

    async def submit(self, opened, text=None):
        """Fill in the form that an interaction opened. By default, no two forms get the same words."""
        text, labels = text or f"i think so zq{next(_lines)}x", []
        for label in opened.form["components"]:
            field = label["component"]
            filled = {"type": field["type"], "custom_id": field["custom_id"]}
            labels.append({"type": 18, "component": filled | (self._pick(field) or {"value": text})})
        data = {"custom_id": opened.form["custom_id"], "components": labels}
        return await self.discord.interact(self._user, opened.channel, SUBMIT, data, opened.original)

    def _pick(self, control):
        return {"values": [self.rng.choice(control["options"])["value"]]} if "options" in control else {}
