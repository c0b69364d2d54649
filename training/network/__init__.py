"""The factored LSTM in torch: model, losses, initialization, training task and export."""
