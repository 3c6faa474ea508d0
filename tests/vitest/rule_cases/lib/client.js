export default class Client {}
