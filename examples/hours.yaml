# The default course, cut to fit so many hours of the caregiver's time with a list of 219 words.
seeds: 1
vary:
  hours:
    "0.5":
      executive.course.sounds: {rounds: 4, babbles: 150, nuclei: [24, 14], margins: [60, 32]}
      executive.course.words: {echoes: 0}
    "1":
      executive.course.sounds: {rounds: 5, babbles: 330, nuclei: [35, 16], margins: [80, 36]}
      executive.course.words: {echoes: 0}
    "2":
      executive.course.sounds: {rounds: 7, babbles: 380, nuclei: [50, 20], margins: [110, 44]}
      executive.course.words: {echoes: 6}
    "4":
      executive.course.sounds: {rounds: 8, babbles: 650}
      executive.course.words: {echoes: 18}
    "8":
      executive.course.sounds: {rounds: 11, babbles: 1000}
      executive.course.words: {echoes: 42}
