def is_open(hour):
    return 9 <= hour < 17
