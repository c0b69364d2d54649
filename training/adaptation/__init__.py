"""Train a profile on the user's documents. The wizard and `ishara train` both run two steps:

    paths ─► survey ─► redacted text by language ─► adapt ─► an AdaptationResult per language

Neither step writes to disk, so interrupting one leaves the profile unchanged. torch is imported
only when there is enough text to fine-tune the network.
"""

from ishara.training.adaptation.document_survey import DocumentSurvey, survey
from ishara.training.adaptation.profile_training import AdaptationResult, HoldoutSavings, adapt

__all__ = ["AdaptationResult", "DocumentSurvey", "HoldoutSavings", "adapt", "survey"]
