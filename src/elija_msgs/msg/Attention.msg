# The weight of each term of the reward, from 0 to 10. A negative weight reverses the term.
float64 power  # Seeks loud sounds.
float64 low_balance  # Seeks low frequencies.
float64 high_balance  # Seeks high frequencies.
float64 touch  # Seeks contact in the tract.
float64 motor_diversity  # Seeks postures unlike those discovered.
float64 tactile_diversity  # Seeks touch unlike that discovered.
float64 sensory_diversity  # Seeks sounds unlike those discovered.
float64 sensitivity  # Avoids sounds that a small slip would change.
float64 articulator_effort  # Avoids moving the articulators.
float64 voicing_effort  # Avoids voicing.
float64 stray_touch  # Avoids contact at a second place.
