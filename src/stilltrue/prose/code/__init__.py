"""A repo as notes need it: what its code held on any day, found without parsing its history."""
