from leakrate.targets.transports.transport import Transport


class Browser(Transport): ...
