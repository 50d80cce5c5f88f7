class Job:
    def run(self):
        raise NotImplementedError


class Backup(Job):
    def run(self):
        return archive("vault")


def archive(name):
    return name + ".tar"
