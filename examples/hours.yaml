# The default course, cut to fit so many hours of the caregiver's time with a list of 219 words.
seeds: 1
vary:
  hours:
    "1":
      executive.course.sounds: {rounds: 8, babbles: 180}
      executive.course.tunes: {babbles: 120}
    "1.5":
      executive.course.sounds: {rounds: 10, babbles: 240}
      executive.course.tunes: {babbles: 200}
    "4":
      executive.course.sounds: {rounds: 10, babbles: 800}
