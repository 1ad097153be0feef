### A partial translation: what it lacks is served in en-GB.

mcpAdminContracts-manifest-description = Permet à l’agent d’un administrateur connecté de découvrir et d’appeler les opérations de cet hôte.
mcpAdminContracts-action-listFeatureFlags-description = Liste les indicateurs de fonctionnalité enregistrés, avec leurs valeurs actuelles.
mcpAdminContracts-action-getFeatureFlag-description = Lit un indicateur de fonctionnalité à partir de son identifiant.
