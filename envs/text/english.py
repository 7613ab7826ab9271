"""The turns of English by which a reply gives, hedges or takes back a command."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


SENTENCE_END = _pattern(r"(?<=[.!?;])(?<!^\d\.)(?<!^\d\d\.)(?<![ *`(]\d\.(?= [a-z]))\s+")
LIST_ITEM = _pattern(r"^\W*\d+[.)] |^[-*•+] ")
OPENING = _pattern(r"^\W*(?:(?:so|therefore|thus|ok|okay|sure|alright|actually|now),? )*")
# Words that may come between "I will" and the command.
CHOOSING = _pattern(
    r"^\W*(?:(?:now|just) )?(?:(?:choose|pick|select|play|type|try|go with)(?: to)?\W+)?"
    r"(?:(?:the )?(?:command|option|choice|action|number)\W+){0,2}"
)
INTENTION = _pattern(
    r"\b(?:(?:I|we)(?:'ll| will| shall|(?: am|'m| are|'re) going to| decided? to"
    r"| (?=(?:choose|pick|select) ))|let's|let us"
    r"|(?:my|the) (?:best |next |final |safest |correct )?"
    r"(?:command|action|move|answer|choice|option)"
    r" (?:is|will be|would be)(?: to\b)?"
    r"|(?P<wish>let me|(?:I|we)(?:'d| (?:should|must|want to|need to|would|(?=go |move )))\b))"
)
# What may stand before an intention in its sentence: no condition, and no clause that quotes it.
CONDITION = _pattern(
    r"\b(?:if|unless|or|either|then|later|after|afterwards|once|when|eventually|otherwise|maybe"
    r"|perhaps|whether)\b"
)
CLAUSE_START = _pattern(
    r"(?:\A|[,:]|\b(?:so|but|therefore|thus))\W*"
    r"(?:(?:I think|I believe|first|now|for now|ok|okay|actually|and)\W+)*\Z"
)
# A reason after a command, and a looser remark, which must not be more of the command.
REASON = _pattern(
    r",? (?:because|since|as|so|which|in order to|instead of|rather than)\b"
    r"|(?:[*`'\"]| )(?:[-–—#]|--|//) |—|\((?!\W*(?:\d+\W+\d|[xy]\b))"
)
REMARK = _pattern(r", | (?:to|for|towards?|now|first|instead|please)\b")
DOUBT = _pattern(rf"{CONDITION.pattern}|\b(?:but|however|not|never|avoid)\b|n't\b|\?")
OBJECTION = _pattern(r"^\W*(?:no|not|never|or|and|then|but|if|unless|bad|too|avoid)\b")
RETRACTION = _pattern(
    r"\b(?:instead(?! of)|on second thought|scratch that|never ?mind|correction|my mind)\b"
    r"|(?:^|[.!?] )[*_ ]*(?:actually|alternatively|but|however|or|oops|no[,.!]|wait,|hmm)(?!\w)"
)
INTERJECTION = _pattern(r"\W*(?:wait|right)[.!]")
