"""Phonetic typing of Bengali, as a noisy channel. A module uses only later ones.

transliterator   the `Transliterator` implementation
ranking          scores candidates in context, and applies the user's profile
apostrophes      chooses the two parts of a word such as `du'jon` together
colons           decides between a colon and the visarga
local_context    the n-gram and the document's words, which decide most words
candidates       generates and scores candidates without context
beam_search      searches the vocabulary and a letter n-gram
channel_model    P(Latin letters | Bengali word)
letter_automata  the vocabulary and the letter n-gram as arrays of states and edges
"""
