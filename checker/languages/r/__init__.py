"""R: reading a student's code, speaking to its worker, and everything that an R student is shown."""
