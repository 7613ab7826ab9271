"""The turns of English by which a reply gives, hedges or takes back a command."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_GAP = r"(?:(?![-−–.]\d)\W)"  # between words. The sign or the point of a number is no gap.

SENTENCE_END = _pattern(r"(?<=[.!?;])(?<!^\d\.)(?<!^\d\d\.)(?<![ *`(]\d\.(?= [a-z]))\s+")
LIST_ITEM = _pattern(r"^\W*\d+[.)] |^[-*•+] ")
OPENING = _pattern(rf"^{_GAP}*(?:(?:so|therefore|thus|ok|okay|sure|alright|actually|now),? )*")
# Words that may come between "I will" and the command.
CHOOSING = _pattern(
    rf"^{_GAP}*(?:(?:now|just) )?(?:(?:choose|pick|select|play|type|try|go with)(?: to)?{_GAP}+)?"
    rf"(?:(?:the )?(?:command|option|choice|action|number){_GAP}+){{0,2}}"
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
    r"\b(?:instead(?! of)|on (?:second thoughts?|reflection)|never ?mind|correction|my mind|sorry"
    r"|apolog\w+|w?h?oops|nope|typo|kidding|I (?:really )?meant?|or rather|I'd rather|my bad"
    r"|hold on|hang on|reconsider\w*|rethink\w*|disregard|should (?:be|have)|(?:my|a) mistake"
    r"|(?:scratch|strike|cancel|ignore|forget|undo|change|make|not|take) (?:that|it|this)"
    r"(?: back| to\b|\W*$|[,.!:;]| \w+\W*$)"
    r"|(?:do|try|use|pick|choose|better|say)\W+\d+\W*$"
    r"|(?:that|this|it|I)(?:'s| is| was| would be) (?:wrong|incorrect|illegal|invalid|(?:a )?bad)"
    r")(?!\w)"
    r"|(?:^|[.!?] )\W*(?!this|that|it )\w+ (?:is|seems|would be) (?:better|safer|wiser)"
    r"|(?:^|[.!?] )[*_ (]*(?:actually|alternatively|but|however|or|(?:no|not|stop|edit)[,.!:]"
    r"|no wait|wait[,.!…]|hm+|u[mh]+|oh|err?)(?!\w)"
)
# A comma ends a clause, unless it follows a condition or stands between numbers.
CLAUSE = _pattern(r"(?:\b(?:if|once|when)\b[^,.!?;\n]*,|,(?= ?\d)|[.!?;](?=\w)|[^,.!?;\n])+")
# Words near a second command which show that it is only talked about: before it, and after it.
ASIDE_BEFORE = _pattern(
    r"\b(?:if|then|later|after|afterwards|next|once|when|because|since|while|whereas|than"
    r"|why|reason|reasoning|thought|explanation|rationale|instead of)\b"
    r"|\b(?:the|a|my|your|of|\d+|cells?|steps?)$"
)
ASIDE_AFTER = _pattern(
    r"(?:would(?! be (?:better|safer|wiser|best))|has|leads|holds|later|afterwards|next)\b"
)
NEGATION = _pattern(r"\b(?:not|never|avoid|avoids|cannot|t)(?: to| \w+ to)?$")
# Commands that are also what people say as they think.
INTERJECTION = _pattern(
    r"\W*(?:(?:ok|okay|so|oh|but|actually),? )?(?:wait(?: a sec(?:ond)?)?|right)(?:[.!…]+|,)"
)
HESITATION = _pattern(
    r"\A\W*(?:right (?:now|away|then)\b|(?:wait|right)(?:\.\.|…)|wait for (?:you|me)"
    r"|wait a sec(?:ond)?!|wait\b.{0,40}\bthink"
    r"|(?:wait(?: a sec(?:ond)?)?|right)\W+(?:let|I|we|so|no|what|that|this|there|my|it|is)\b)"
)
CAUSE = _pattern(r",? (?:because|please)\b")
# A line that ends in a colon, and opens something other than the player's choice.
NO_CHOICE = _pattern(rf"{DOUBT.pattern}|\b(?:last|previous|earlier|example|wrong|bad|worst)\b")
