export const McpSettings = () => null;
