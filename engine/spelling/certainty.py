"""Decide whether the first fix of a mistake is reliable enough to apply without asking.

It must lead the other candidates both in context and without it, so that later words are unlikely
to overturn it. A trusted word, a possible name and a fix with several errors are never certain.
"""

import math
from collections.abc import Sequence

from ishara.engine.lexicon.tokenizer import Token
from ishara.engine.spelling.apostrophes import has_mistyped_apostrophe
from ishara.engine.spelling.candidates import CorrectionGenerator
from ishara.engine.spelling.config import CertaintyConfig
from ishara.engine.spelling.ranking import RankedSpan
from ishara.engine.spelling.spans import is_sentence_initial


def is_certain_fix(
    span: RankedSpan,
    tokens: Sequence[Token],
    generator: CorrectionGenerator,
    config: CertaintyConfig,
) -> bool:
    if not span.candidates:
        return False
    token, (fix, *others) = tokens[span.token_index], span.candidates
    if has_mistyped_apostrophe(token):
        return fix.text == token.key
    is_known = generator.priors.is_known_misspelling(token.key)
    if token.text[0].isupper() and not (is_known and is_sentence_initial(tokens, span.token_index)):
        return False

    min_lead = generator.ranking_weights.min_certain_lead
    min_lead *= config.known_misspelling_factor if is_known else 1
    second_score = max((other.score for other in others), default=-math.inf)
    has_lead = span.lead > min_lead and fix.score - second_score > config.min_context_free_lead
    if not has_lead or " " in fix.text:
        return False
    if fix.token_count > 1:
        return all(other.is_fix for other in others)
    may_be_name = not is_known and not token.text[0].islower()
    max_cost = config.max_name_error_cost if may_be_name else config.max_error_cost
    return (
        not generator.is_trusted(token.key)
        and generator.error_model.get_cost(fix.text, token.key) < max_cost
        and fix.text in generator.lexicon.vocabulary.ids
    )
