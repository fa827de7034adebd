"""Hints that fit several locations each. A submission may bring modules like this one."""

from data import Location

SAYINGS = {
    "moving": "We won't be in the same spot tomorrow.",
    "water": "There is a lot of water nearby.",
    "uniform": "Plenty of people here dress alike.",
    "fun": "Most people come for a good time.",
    "paying": "You end up paying for things.",
    "guarded": "They don't let just anyone in.",
    "quiet": "People keep their voices down.",
    "children": "You see children around.",
    "sleep": "Some of us spend the night.",
}
_PLACES = {
    "moving": "AIRPLANE CIRCUS_TENT CRUSADER_ARMY OCEAN_LINER PASSENGER_TRAIN PIRATE_SHIP SUBMARINE",
    "water": "BEACH DAY_SPA OCEAN_LINER PIRATE_SHIP POLAR_STATION SUBMARINE",
    "uniform": "AIRPLANE CRUSADER_ARMY HOSPITAL MILITARY_BASE POLICE_STATION SCHOOL SPACE_STATION",
    "fun": "BEACH BROADWAY_THEATER CASINO CIRCUS_TENT CORPORATE_PARTY DAY_SPA OCEAN_LINER RESTAURANT",
    "paying": "BANK CASINO HOTEL PASSENGER_TRAIN RESTAURANT SERVICE_STATION SUPERMARKET UNIVERSITY",
    "guarded": "BANK CASINO CORPORATE_PARTY EMBASSY MILITARY_BASE MOVIE_STUDIO SPACE_STATION SUBMARINE",
    "quiet": "BANK BROADWAY_THEATER CATHEDRAL DAY_SPA EMBASSY HOSPITAL MOVIE_STUDIO UNIVERSITY",
    "children": "AIRPLANE BEACH CATHEDRAL CIRCUS_TENT RESTAURANT SCHOOL SUPERMARKET",
    "sleep": "CRUSADER_ARMY HOSPITAL HOTEL MILITARY_BASE PIRATE_SHIP POLAR_STATION SPACE_STATION",
}


def traits_of(location: Location) -> list[str]:
    return [trait for trait, names in _PLACES.items() if location.name in names.split()]


def traits_in(text: str) -> list[str]:
    return [trait for trait, saying in SAYINGS.items() if saying in text]
