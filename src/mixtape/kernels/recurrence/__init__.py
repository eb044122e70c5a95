"""One recurrent layer over a whole sequence, for the ``RNN`` operator and for the loops that passes recognise."""
