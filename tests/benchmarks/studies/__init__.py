"""Language models from the papers that the product does not use, and metrics to compare them.

Each implements `ishara.engine.models.base.LanguageModel`, so the engine can use it in a mixture,
for completion and for rescoring. The product never imports this package. Start reading at `study`.
"""
