"""The cells behind ``rnn_cell`` and ``gru_cell``."""
