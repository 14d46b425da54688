export default (messages) => messages
