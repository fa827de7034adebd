"""A member at one private screen."""

from tests.chat.club import controls, words


class Reader:
    def __init__(self, club, member, result):
        assert result.response.ephemeral
        self.club, self.member, self.id = club, member, result.response.id

    @classmethod
    async def open(cls, club, member, command, /, **options):
        return cls(club, member, await member.slash(club.channel, command, **options))

    @property
    def message(self):
        return next(each for each in self.club.channel.history(viewer=self.member) if each.id == self.id)

    @property
    def text(self):
        return words(self.message)

    def control(self, name):
        return next(c for c in controls(self.message) if name in (c.get("label"), c.get("placeholder")))

    def options(self, placeholder):
        return [each["label"] for each in self.control(placeholder)["options"]]

    async def click(self, label):
        return await self.member.click(self.message, label=label)

    async def choose(self, placeholder, label):
        menu = self.control(placeholder)
        value = next(each["value"] for each in menu["options"] if each["label"].startswith(label))
        return await self.member.select(self.message, [value], custom_id=menu["custom_id"])

    async def leaf_through(self):
        pages = [self.text]
        while not self.control("Next").get("disabled"):
            await self.click("Next")
            pages.append(self.text)
        return pages


def is_inert(text):
    """None of the markup in HOSTILE is left live."""
    return not any(
        live in text for live in ("**b**", "[x](", "https://", "@everyone", "<@1>", "||s||", "\x1b")
    )
