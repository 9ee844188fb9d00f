// What a command needs of a company's folder, without the cost of loading the whole stack.
export { initCompany } from "./init.ts";
export { PRODUCT_ROOT, STATE_FOLDER, settingsPath } from "./paths.ts";
export { DEFAULT_PORT } from "./ports.ts";
export { apiAccess } from "./state.ts";
