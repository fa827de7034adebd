"""The one error that is meant for people to read."""


class Refusal(Exception):
    """A request that changed nothing. Its message names the cause and is safe to show to whoever asked."""
