extends WsrfSubsystem
## The autoload [code]WorldStateSubsystem[/code]. Its methods and signals are [WsrfSubsystem]'s.
