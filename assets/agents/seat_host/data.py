"""The locations, and the words that give each away."""

from enum import Enum


class Location(Enum):
    AIRPLANE = "Airplane"
    BANK = "Bank"
    BEACH = "Beach"
    BROADWAY_THEATER = "Broadway Theater"
    CASINO = "Casino"
    CATHEDRAL = "Cathedral"
    CIRCUS_TENT = "Circus Tent"
    CORPORATE_PARTY = "Corporate Party"
    CRUSADER_ARMY = "Crusader Army"
    DAY_SPA = "Day Spa"
    EMBASSY = "Embassy"
    HOSPITAL = "Hospital"
    HOTEL = "Hotel"
    MILITARY_BASE = "Military Base"
    MOVIE_STUDIO = "Movie Studio"
    OCEAN_LINER = "Ocean Liner"
    PASSENGER_TRAIN = "Passenger Train"
    PIRATE_SHIP = "Pirate Ship"
    POLAR_STATION = "Polar Station"
    POLICE_STATION = "Police Station"
    RESTAURANT = "Restaurant"
    SCHOOL = "School"
    SERVICE_STATION = "Service Station"
    SPACE_STATION = "Space Station"
    SUBMARINE = "Submarine"
    SUPERMARKET = "Supermarket"
    UNIVERSITY = "University"


_GIVEAWAYS = {
    Location.AIRPLANE: "plane aircraft airline airport flight pilot cockpit runway takeoff turbulence",
    Location.BANK: "teller vault deposit withdrawal loan mortgage cash money savings robbery",
    Location.BEACH: "seaside sand shore sunscreen lifeguard swimsuit surf tide seagull waves",
    Location.BROADWAY_THEATER: "broadway theater theatre stage curtain musical intermission usher actor",
    Location.CASINO: "gambling gamble roulette poker blackjack jackpot croupier dealer wager dice",
    Location.CATHEDRAL: "church altar bishop priest sermon prayer choir pews hymn worship",
    Location.CIRCUS_TENT: "circus clown acrobat trapeze juggler ringmaster tightrope unicycle",
    Location.CORPORATE_PARTY: "corporate party colleague coworker office boss manager networking",
    Location.CRUSADER_ARMY: "crusader crusade knight armor armour sword siege squire medieval",
    Location.DAY_SPA: "massage sauna facial manicure pedicure bathrobe masseuse aromatherapy",
    Location.EMBASSY: "ambassador diplomat consul visa passport asylum attache",
    Location.HOSPITAL: "doctor nurse patient surgeon surgery ambulance medicine clinic",
    Location.HOTEL: "lobby concierge bellhop reception housekeeping suite minibar check-in",
    Location.MILITARY_BASE: "military soldier barracks sergeant colonel troops salute rifle",
    Location.MOVIE_STUDIO: "movie studio film camera director actor stunt script",
    Location.OCEAN_LINER: "liner cruise ship deck captain lifeboat voyage porthole",
    Location.PASSENGER_TRAIN: "train railway locomotive conductor carriage platform tracks",
    Location.PIRATE_SHIP: "pirate treasure plank cannon parrot cutlass plunder sails",
    Location.POLAR_STATION: "polar antarctic arctic glacier blizzard penguin snow expedition",
    Location.POLICE_STATION: "police officer detective handcuffs arrest interrogation jail sheriff",
    Location.RESTAURANT: "waiter waitress chef menu kitchen dessert dining cuisine",
    Location.SCHOOL: "teacher pupil classroom homework principal recess playground lesson",
    Location.SERVICE_STATION: "gasoline petrol diesel fuel pump mechanic garage tires",
    Location.SPACE_STATION: "space astronaut orbit gravity airlock rocket weightless",
    Location.SUBMARINE: "periscope torpedo sonar underwater submerged ballast navy",
    Location.SUPERMARKET: "grocery groceries aisle cashier checkout trolley shopping coupon",
    Location.UNIVERSITY: "college campus professor lecture semester tuition thesis student",
}
redaction_dict = {place: [place.value.lower(), *words.split()] for place, words in _GIVEAWAYS.items()}
