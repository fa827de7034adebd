"""The vocabulary that every game, player and front end shares."""

from games.core.events import Ballots, Defaulted, Ended, Event, Fact, Thought, visible
from games.core.game import Forecast, Game, Measure, Quarry, ReadAsset, Role, Script, Strength
from games.core.match import Match, Outcome, Phase
from games.core.moves import Argument, Choice, Decision, Move, Offer, Pick, Text, clean_text
from games.core.panel import Panel, Place, Scene, Section, Token
from games.core.refusal import Refusal
from games.core.steps import DEADLINE, Cause, Expired, Missed, Played, Resumed, Step
from games.core.table import Options, Pace, Seat, Setup

__all__ = [
    "DEADLINE",
    "Argument",
    "Ballots",
    "Cause",
    "Choice",
    "Decision",
    "Defaulted",
    "Ended",
    "Event",
    "Expired",
    "Fact",
    "Forecast",
    "Game",
    "Match",
    "Measure",
    "Missed",
    "Move",
    "Offer",
    "Options",
    "Outcome",
    "Pace",
    "Panel",
    "Phase",
    "Pick",
    "Place",
    "Played",
    "Quarry",
    "ReadAsset",
    "Refusal",
    "Resumed",
    "Role",
    "Scene",
    "Script",
    "Seat",
    "Section",
    "Setup",
    "Step",
    "Strength",
    "Text",
    "Thought",
    "Token",
    "clean_text",
    "visible",
]
