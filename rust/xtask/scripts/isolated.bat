@rem Runs a program with a user folder of its own. Wine ignores an APPDATA from outside.
@set "APPDATA=Z:%XDG_DATA_HOME%"
@%*
