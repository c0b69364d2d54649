"""Grammar rules: one package for each language, one module for each rule.

A rule matches a pattern in a `Sentence` and yields a `Proposal`. For `She go to school.`:

    split_sentences     tokenizes the text, and hides file names and code
    english.agreement   proposes `goes` for `go`, with the gain that the models must confirm
    ProposalVerifier    scores both sentences, and vetoes the fix if it gains too little

`ishara.engine.checking` runs them.
"""
