"""The vocal tract: motor pattern to trajectory to tract shape to sound and touch."""
