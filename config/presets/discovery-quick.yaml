# The same discovery, with less searching and half the postures.
extends: discovery
executive:
  course:
    vowels: {options: {generations: 18}}
    fricatives: {options: {generations: 22, cells: {brightness: 5, loudness: 8}}}
    closures: {options: {generations: 7, cells: {brightness: 2}}}
    nasals: {options: {generations: 4, cells: {timbre_3: 6, timbre_4: 6}}}
    few_vowels: {count: 35}
    few_fricatives: {count: 25}
    few_closures: {count: 25}
    few_nasals: {count: 10}
