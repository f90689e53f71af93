"""The ways in which a form says that a person gave no answer, in the main European languages.

Patterns are written in lower case, without accents, and with a space for any punctuation.
"""

import re
import unicodedata
from typing import Literal

# Only a refusal says this, whatever else the value holds.
_REFUSES = (
    # English
    r"refus\w*|declin\w*|withh[eo]ld|opt(ed|s)? out|rather not|prefer\w* (to )?not"
    r"|(cho+se[sn]?|elect(ed|s)?|wish(es)?|decided?) (to )?not"
    r"|(not|dont|doesnt|didnt) (wish|want|care|like|willing|choose)|unwilling",
    # German, Dutch
    r"verweiger\w*|(mochte|will) \w* ?(nicht|keine)|lieber nicht|ziehe es vor"
    r"|nicht (an|beant)\w+en$|liever (niet|geen)|wil \w* ?\w* ?(niet|geen)|geweigerd|weigert",
    # French, Spanish, Portuguese, Italian, Romanian
    r"ne (souhaite|veux|veut|desire|se prononce|me prononce|repond)\w* pas"
    r"|prefer\w* (ne|non?|nao|sa nu)"
    r"|prefie?r\w* (no|nao)"
    r"|(non?|nao|nu) (dese[oa]|quier[oe]|desej[oa]|quer[o]?|desider[oa]|voglio|vuole"
    r"|doresc|contesta|responde|risponde)|rifiut\w*|recus\w*|rehus\w*|se niega",
    # Swedish, Danish, Norwegian, Finnish
    r"(vill|vil|onsker|onskar) (\w+ )?(inte|ej|ikke)|(foredrar|foretr[ae]+kker) (\w+ )?(inte|ikke)"
    r"|avstar|(en|ei) halua",
    # Polish, Czech, Slovak, Hungarian, Greek, Russian, Ukrainian
    r"wole nie|nie chce|odmow\w+|odmaw\w+|nechci|nechcem|nepreji|odmit\w+|nem (kivan|szeretn)\w+"
    r"|δεν (επιθυμω|απαντω|θελω)|προτιμω να μην|не хочу|предпочитаю не|отказ\w*|не бажаю",
)
# This says that something is unknown: the answer, or perhaps only a detail of it.
_LACKS = (
    r"unk(nown)?|missing|un(disclosed|specified|reported|answered|stated|declared|available"
    r"|recorded|identified|determined)|(not|non) (stated|given|provided|available|applicable"
    r"|disclosed|specified|reported|known|recorded|answered|declared|collected|indicated|identified"
    r"|selected|entered|captured|asked|obtained|set)|non? ?(answer|response|reply|data|information"
    r"|comment|record|selection|disclosure)|none (given|provided|stated|specified)"
    r"|(do not|dont|did not|didnt|does not|doesnt|will not|wont) (know|say|answer|respond|disclose"
    r"|state|specify|provide|self identify|identify$)",
    r"unbekannt|(keine|ohne) (angaben?|antwort|auskunft)|nicht (angegeben|bekannt|erfasst)"
    r"|weiss nicht|onbekend|geen (antwoord|opgave)|niet (opgegeven|ingevuld|bekend|vermeld)"
    r"|weet (ik )?niet",
    r"inconnue?|non (renseigne|precise|communique|declare|specifie|indique)e?|(sans|pas de) reponse"
    r"|non reponse|ne sai[st] pas|desconocid[oa]|no (consta|sabe|se$|especificad[oa]|declarad[oa]"
    r"|informad[oa]|indicad[oa]|disponible)|sin (respuesta|especificar|datos?|informacion)"
    r"|desconhecid[oa]|ignorad[oa]|nao (informad[oa]|declarad[oa]|especificad[oa]|sabe|respondeu)"
    r"|sem (resposta|declaracao|informacao)|sconosciut[oa]"
    r"|non (dichiarat|specificat|indicat|not)[oa]"
    r"|non (so|disponibile)|nessuna risposta|necunoscut|nedeclarat|nespecificat",
    r"okan[dt]|uk[ej]+n[dt]+|uoplyst|uoppgitt|(ej|inte|ikke) (angiv\w+|angett|oplyst|oppgitt)"
    r"|(vet|ved) (ej|inte|ikke)|(inget|intet|ingen) svar|uppgift saknas|tuntematon"
    r"|ei (tietoa|tiedossa|vastausta|ilmoitettu)",
    r"nieznan\w|brak (danych|odpowiedzi)|nie (podano|wiem)|neuveden\w|neznam\w|nezjisteno"
    r"|ismeretlen|nincs (adat|valasz)|nem valaszol\w*|αγνωστ\w+|неизвестн\w+"
    r"|не указан\w?|нет ответа",
)
# Abbreviations, which must be the whole value.
_SHORT = r"pnt[sad]|dnwta|dta|dk|k a|n a|n d|nsp|ns nc|ns nr|n v t|nvt|n r|n k"
# As in "Sex Not Available", whatever the column calls the thing.
_NOT_STATED = re.compile(
    r"(?i).* not (stated|given|provided|available|applicable|disclosed|specified|reported|known)"
)
# Words that add no group to "unknown".
_FILLER = re.compile(
    r"i|is|was|or|and|the|to|by|of|my|in|yet|information|info|data|answer|value|status|self|person"
    r"|applicant|employee|candidate|client|sex|gender|race|racial|ethnic\w*|origin|group|identity"
    r"|age|religion|disability|veteran|nationality|orientation|geschlecht|sex[eo]|sesso|ich|je|ik"
    r"|oder|ou|o|\d+"
)
# Not "w" or "h", which are also White and Hispanic.
_SEXES = (
    frozenset({"f", "female", "woman", "women", "weiblich", "frau", "femme", "mujer", "vrouw"}),
    frozenset({"m", "male", "man", "men", "mannlich", "mann", "homme", "hombre"}),
)
_GENDERS = re.compile(
    r"^[xdo]$|binar|binair|divers|other|another|trans|inter|queer|fluid|agender|spirit|describe"
    r"|listed|joint|both|autre|otr[oa]|outr[oa]|altro|ander|^nb$"
)


def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(patterns)})\b")


_REFUSAL, _LACK = _any_of(_REFUSES), _any_of(_LACKS)
_UNACCENTED = str.maketrans({"ø": "o", "æ": "ae", "ł": "l", "'": None, "’": None, "`": None})


def _plain(label: str) -> str:
    letters = unicodedata.normalize("NFD", label.casefold().translate(_UNACCENTED))
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


def no_answer(label: str, others: tuple[str, ...] = ()) -> Literal["yes", "maybe", "no"]:
    """Whether a value stands for no answer. `others` are the values of its column."""
    words = _plain(label)
    if _REFUSAL.search(words) or re.fullmatch(_SHORT, words) or not label.strip("-–—.?_ "):
        return "yes"
    if _NOT_STATED.fullmatch(label):
        return "yes"
    if _LACK.search(words):
        # "Asian, origin unknown" is an answer, and "Other or unknown" partly one.
        return "yes" if all(map(_FILLER.fullmatch, _LACK.sub("", words).split())) else "maybe"
    beside = set(map(_plain, others))
    if all(beside & sex for sex in _SEXES):
        named = any(words in sex for sex in _SEXES) or _GENDERS.search(words)
        return "no" if named else "maybe"
    return "maybe" if words in ("u", "nd", "nr", "ns") else "no"
