"""Affine maps: `inputs @ weight.T + bias`, as in `torch.nn.Linear`. Neither copies `weight`."""

from ishara.engine.models.neural.kernels import QuantizedMatrix, multiply_transposed
from ishara.engine.storage.tensors import FloatArray


class Linear:
    """For small matrices. `weight` is (outputs, inputs), or (inputs,) for one output."""

    __slots__ = ("_bias", "_transposed_weight")

    def __init__(self, weight: FloatArray, bias: FloatArray | None = None) -> None:
        self._transposed_weight = weight.T
        self._bias = bias

    def __call__(self, inputs: FloatArray) -> FloatArray:
        """Map (..., inputs) to a new array (..., outputs)."""
        outputs: FloatArray = inputs @ self._transposed_weight
        if self._bias is not None:
            outputs += self._bias
        return outputs


class QuantizedLinear:
    """For the network's matrices. Each input row is quantized with its own scale.

    The integer products are exact, so a row's result does not depend on the rest of its batch.
    """

    __slots__ = ("_bias", "_weight")

    def __init__(self, weight: QuantizedMatrix, bias: FloatArray | None = None) -> None:
        self._weight = weight
        self._bias = bias

    def __call__(self, inputs: FloatArray) -> FloatArray:
        """Map (rows, inputs) to a new array (rows, outputs)."""
        outputs = multiply_transposed(QuantizedMatrix.from_floats(inputs), self._weight)
        if self._bias is not None:
            outputs += self._bias
        return outputs
