check50:
  checks: checks.py
  files:
    - !exclude "*"
    - !require exercise_03.py
