"""The house's colours and measures."""

from PIL import ImageColor

WIDTH = 720
"""Twice a phone's width, so SMALL text shows at 11 px there."""
MARGIN = 28
SMALL, BODY, LARGE = 22, 26, 38

INK = "#15122b"
FELT = "#252046"
RULE = "#443c75"
MIST = "#b3abd9"
IVORY = "#fbf3e2"
GOLD = "#f3c04f"
ROSE = "#ff7d8c"
MINT = "#62dfb0"
SKY = "#72bcff"


def mix(colour: str, other: str, share: float) -> str:
    """The colour, moved that share of the way to the other."""
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)
