# A named document, such as the settings or the progress of the course.
string key  # Its name.
string text  # JSON.
