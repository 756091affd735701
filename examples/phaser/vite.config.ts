export default { publicDir: "assets" };
