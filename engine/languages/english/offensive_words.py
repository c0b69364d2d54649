"""English obscenities and slurs, with their affixes, in the format of `OffensiveWordFilter`.

A word with a common inoffensive sense is omitted, such as `cock`.
"""

OFFENSIVE_PATTERN = """
    (?: [a-z]*fuck[a-z]* | f+u+c+k+ | fuk(?:ing?|ed|ers?)? | fck(?:ing?|ed)? | stfu | wtf
    | (?:bull|horse|dog|bat|ape|chicken|dip|jack)?shit(?:s|e|ty|tier|tiest|ting|ted|ters?|less
        |(?:head|hole|load|bag|show|storm|face)s?|faced|post[a-z]*)?
    | (?:ass|arse)(?:hole|hat|wipe)s? | (?:dumb|fat|smart)(?:ass|arse)(?:es|s)? | ass | arse[sd]?
    | (?:sonofa)?bitch(?:es|ed|ing?|y|ier|iest|iness)? | bastards? | bollock(?:s|ed|ing)
    | cunt(?:s|y|ish)? | twats? | wank(?:s|ed|ing|ers?|y)? | dick(?:head|wad|face)s?
    | cocksuck[a-z]* | piss(?:es|ed|ing|ers?|y)? | goddamn?(?:ed|n?it)? | douchebags?
    | (?:blow|hand)jobs? | jizz[a-z]* | puss(?:y|ies) | tits | titt(?:y|ies)
    | slut(?:s|ty|tish)? | whor(?:e[sd]?|ing|ish|ehouses?) | skank[sy]?
    | nigg(?:er|a|ah|uh)[sz]? | fag(?:s|gy|gots?|goty|gotry)? | kikes? | spics? | wetbacks?
    | gooks? | (?:rag|towel)heads? | pakis? | wops? | dago(?:e?s)? | japs? | dark(?:y|ie|ies)
    | beaners? | coons | trann(?:y|ies) | shemales? | retard(?:s|ed)? | libtards? | spaz(?:z|zes)?
    )(?:'s?)?
"""
