"""A class's variants: data of their own for each student, and the instructor's record of them."""
