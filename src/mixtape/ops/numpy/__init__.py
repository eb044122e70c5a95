"""The operators behind ``mx.np``, under the names and with the attributes that MXNet's graph files give them."""
