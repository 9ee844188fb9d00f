/** Starts the `action_id` of every button we post. Slack wants the ids within a block to differ. */
export const BUTTON_ACTION = "say_";
