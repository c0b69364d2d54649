"""The optimizer setup that the small networks share."""

from torch import nn
from torch.optim import AdamW, Optimizer

from ishara.training.optimization.muon import Muon
from ishara.training.optimization.trainer import has_bfloat16

ADAM_BETAS = (0.9, 0.99)  # untuned


def create_muon_optimizers(
    module: nn.Module, learning_rate: float, weight_decay: float = 0.05
) -> list[Optimizer]:
    """Return Muon for the layer matrices of `module`, and AdamW for its embeddings and biases."""
    embedding_tables = {
        layer.weight for layer in module.modules() if isinstance(layer, nn.Embedding)
    }
    muon_parameters, adam_parameters = [], []
    for parameter in module.parameters():
        if not parameter.requires_grad:
            continue
        if parameter.ndim == 2 and parameter not in embedding_tables:
            muon_parameters.append(parameter)
        else:
            adam_parameters.append(parameter)
    use_bfloat16 = has_bfloat16(muon_parameters[0].device)
    return [
        Muon(muon_parameters, learning_rate, weight_decay, use_bfloat16=use_bfloat16),
        AdamW(adam_parameters, learning_rate, ADAM_BETAS, weight_decay=weight_decay, fused=True),
    ]
