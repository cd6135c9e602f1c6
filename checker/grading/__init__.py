"""Grade a class: judge every submission, add a person's marks, and write the grades and pages."""
