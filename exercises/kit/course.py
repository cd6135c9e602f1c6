"""What several lessons say of the course's texts."""

KITCHEN_SINK_IN_THE_NOTES = (
    "The notes print a larger R² for the kitchen sink, 0.72, from a table that they do not publish. Yours is "
    "simulated, so that only study hours and GPA matter. The other 22 columns of the model are then noise, which "
    "adds only some 0.05 to R², and so the gaps are smaller than in the notes. They point the same way."
)
