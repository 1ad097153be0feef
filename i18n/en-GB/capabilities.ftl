### Capability rules.

mcpAdminContracts-action-listCapabilities-title = List capabilities
mcpAdminContracts-action-listCapabilities-description = List the stored rules that grant or deny capabilities, for one service or for all. Use it to find a rule before you change or remove it.
mcpAdminContracts-action-listCapabilities-note = Returns rules as they are stored, not their combined effect on any user.

mcpAdminContracts-action-getCapability-title = Get capability
mcpAdminContracts-action-getCapability-description = Read how one capability applies to the signed-in user now, with the rule that decided it. It cannot answer for another user.
mcpAdminContracts-action-getCapability-note = The route lists all of a service's effective capabilities, and the host picks out the one asked for.

mcpAdminContracts-action-assignCapability-title = Assign capability
mcpAdminContracts-action-assignCapability-description = Grant or deny one capability to everyone, a role, a group or a user, optionally for a period. Give a subject unless the scope is global. A rule with the same service, capability, scope and subject is replaced.
mcpAdminContracts-action-assignCapability-note = An upsert, keyed by service, capability, scope and subject. A window includes its start and not its end.
mcpAdminContracts-verification-assignCapability-description = Look in the audit log, under the returned rule id, for the event that stored the rule.

mcpAdminContracts-action-unassignCapability-title = Unassign capability
mcpAdminContracts-action-unassignCapability-description = Delete one capability rule for good, so that the remaining rules decide. It needs a destructive-confirmation token, and a subject unless the scope is global. To deny the capability instead, store the rule with enabled set to false.
mcpAdminContracts-action-unassignCapability-note = Get the token from /api/ops/destructive-confirmations first. Without a rule id, the host finds the rule by service, capability, scope and subject.
mcpAdminContracts-verification-unassignCapability-description = Look in the audit log, under the resolved rule id, for the event that deleted the rule.

mcpAdminContracts-action-updateCapability-title = Update capability
mcpAdminContracts-action-updateCapability-description = Store new terms for one capability rule, found by its service, capability, scope and subject. Give the whole rule, with a subject unless the scope is global. If none matches, one is created.
mcpAdminContracts-action-updateCapability-note = The same upsert as assigning. A rule id is only a hint, and cannot move a rule to another subject.
mcpAdminContracts-verification-updateCapability-description = Look in the audit log, under the returned rule id, for the event that replaced the rule.
