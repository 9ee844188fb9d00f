// What a command needs of a company's folder, without the cost of loading the whole stack.
export { DeploySettings, readDeploySettings, type SettingsWith } from "./deploy-settings.ts";
export { initCompany } from "./init.ts";
export { deploySettingsPath, PRODUCT_ROOT, STATE_FOLDER, settingsPath } from "./paths.ts";
export { apiAccess, deployedApiAccess, NotStarted } from "./state.ts";
