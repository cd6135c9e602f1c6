"""What several lessons say of the course's texts."""

KITCHEN_SINK_IN_THE_NOTES = (
    "In the notes the kitchen sink has an R² of 0.72, from a table that they do not publish. Yours is simulated, "
    "so that only study hours and GPA matter. The other 22 columns of the model are then noise, which adds only "
    "some 0.05 to R², so its gain in fit and its loss on new rows are both smaller than in the notes."
)
