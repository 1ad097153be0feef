### Feature flags.

mcpAdminContracts-action-listFeatureFlags-title = List feature flags
mcpAdminContracts-action-listFeatureFlags-description = List the stored feature flags with their current values. Start here when you do not know a flag's exact id.
mcpAdminContracts-action-listFeatureFlags-note = Returns one page. Where the host gives a continuation token, pass it back for the next.

mcpAdminContracts-action-getFeatureFlag-title = Get feature flag
mcpAdminContracts-action-getFeatureFlag-description = Read one feature flag by its id: its default value, targeted value and rollout percentage.

mcpAdminContracts-action-updateFeatureFlag-title = Update feature flag
mcpAdminContracts-action-updateFeatureFlag-description = Change one feature flag's description, values or rollout percentage. Only the fields that you give change. Read the flag first, since the change is live at once.
mcpAdminContracts-action-updateFeatureFlag-note = A partial update of one flag, which the host records in the admin audit log.

mcpAdminContracts-action-enableFeatureFlag-title = Enable feature flag
mcpAdminContracts-action-enableFeatureFlag-description = Turn one feature flag on. For a gradual rollout, update its percentage instead.
mcpAdminContracts-action-enableFeatureFlag-note = A shorthand for the flag update that turns it on, audited in the same way.
mcpAdminContracts-verification-enableFeatureFlag-description = Look in the audit log for a new update of this flag that turned it on.

mcpAdminContracts-action-disableFeatureFlag-title = Disable feature flag
mcpAdminContracts-action-disableFeatureFlag-description = Turn one feature flag off, such as to stop a faulty feature. The flag stays stored.
mcpAdminContracts-action-disableFeatureFlag-note = A shorthand for the flag update that turns it off, audited in the same way.
mcpAdminContracts-verification-disableFeatureFlag-description = Look in the audit log for a new update of this flag that turned it off.

mcpAdminContracts-action-getFeatureFlagHistory-title = Get feature flag history
mcpAdminContracts-action-getFeatureFlagHistory-description = See who changed one feature flag, when and how, over a number of recent days.
mcpAdminContracts-action-getFeatureFlagHistory-note = Reads the admin audit log, filtered to the family admin.feature-flag.update and to this flag.
