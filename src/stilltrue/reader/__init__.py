"""Have a model read notes against the code: what is due, the request, running it, and checking the answer."""
