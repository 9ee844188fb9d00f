export { EmailSettings, emailExecutor } from "./email/execute.ts";
export { Email, emailRequest } from "./email/request.ts";
export { screen } from "./screen.ts";
