// Every operation that the demo sends. "make clients" checks them against the schema and generates their types.

/** @import * as T from 'demo-types' */
/** @import { Operation } from './api.js' */

const PRICE = /* GraphQL */ `
  fragment Price on Money { amount currencyCode }`;

const REFUSAL = /* GraphQL */ `
  fragment Refusal on UserError { code message retryable retryAfterMs }`;

const CART = /* GraphQL */ `
  fragment CartView on Cart {
    id totalQuantity couponCode
    notices { message }
    subtotal { ...Price } discount { ...Price } total { ...Price }
    lines { variantId title quantity subtotal { ...Price } variant { product { handle } } }
  }`;

const ORDER = /* GraphQL */ `
  fragment OrderView on Order {
    id number status version remark expiresAt taxIncluded
    subtotal { ...Price } discount { ...Price } shipping { ...Price } tax { ...Price } total { ...Price }
    lines { title quantity unitPrice { ...Price } variant { product { handle } } }
    history { kind createdAt }
  }`;

/** @type {Operation<T.CatalogueQuery, T.CatalogueQueryVariables>} */
export const PRODUCTS = /* GraphQL */ `
  query Catalogue($search: String, $sort: ProductSort, $tags: [String!], $after: String) {
    products(first: 12, search: $search, sort: $sort, filter: { tags: $tags }, after: $after) {
      nodes { handle title productType availableForSale priceRange { min { ...Price } max { ...Price } } }
      pageInfo { hasNextPage endCursor }
    }
  }
  ${PRICE}`;

/** @type {Operation<T.ProductPageQuery, T.ProductPageQueryVariables>} */
export const PRODUCT = /* GraphQL */ `
  query ProductPage($handle: String!) {
    product(handle: $handle) {
      handle title vendor description
      options { name }
      variants(first: 250) {
        nodes {
          id title availableForSale quantityAvailable
          price { ...Price } compareAtPrice { ...Price }
          flashSale { startsAt price { ...Price } }
        }
      }
    }
  }
  ${PRICE}`;

/** @type {Operation<T.StartSessionMutation, T.StartSessionMutationVariables>} */
export const START_SESSION = /* GraphQL */ `
  mutation StartSession { result: createGuestSession { userErrors { ...Refusal } token } }
  ${REFUSAL}`;

/** @type {Operation<T.ReadCartQuery, T.ReadCartQueryVariables>} */
export const READ_CART = /* GraphQL */ `
  query ReadCart { viewer { cart { ...CartView } } }
  ${CART} ${PRICE}`;

/** @type {Operation<T.CreateCartMutation, T.CreateCartMutationVariables>} */
export const CREATE_CART = /* GraphQL */ `
  mutation CreateCart($input: CreateCartInput!) {
    result: createCart(input: $input) { userErrors { ...Refusal } cart { ...CartView } }
  }
  ${REFUSAL} ${CART} ${PRICE}`;

/** @type {Operation<T.AddCartLinesMutation, T.AddCartLinesMutationVariables>} */
export const ADD_LINES = /* GraphQL */ `
  mutation AddCartLines($input: AddCartLinesInput!) {
    result: addCartLines(input: $input) { userErrors { ...Refusal } cart { ...CartView } }
  }
  ${REFUSAL} ${CART} ${PRICE}`;

/** @type {Operation<T.UpdateCartLinesMutation, T.UpdateCartLinesMutationVariables>} */
export const UPDATE_LINES = /* GraphQL */ `
  mutation UpdateCartLines($input: UpdateCartLinesInput!) {
    result: updateCartLines(input: $input) { userErrors { ...Refusal } cart { ...CartView } }
  }
  ${REFUSAL} ${CART} ${PRICE}`;

/** @type {Operation<T.SetCartCouponMutation, T.SetCartCouponMutationVariables>} */
export const SET_COUPON = /* GraphQL */ `
  mutation SetCartCoupon($input: SetCartCouponInput!) {
    result: setCartCoupon(input: $input) { userErrors { ...Refusal } cart { ...CartView } }
  }
  ${REFUSAL} ${CART} ${PRICE}`;

/** @type {Operation<T.QuoteQuery, T.QuoteQueryVariables>} */
export const QUOTE = /* GraphQL */ `
  query Quote($input: QuoteOrderInput!) {
    quoteOrder(input: $input) {
      userErrors { ...Refusal }
      taxIncluded subtotal { ...Price } discount { ...Price } shipping { ...Price } tax { ...Price } total { ...Price }
      shippingOptions { method { id name } price { ...Price } }
    }
  }
  ${REFUSAL} ${PRICE}`;

/** @type {Operation<T.PlaceOrderMutation, T.PlaceOrderMutationVariables>} */
export const PLACE_ORDER = /* GraphQL */ `
  mutation PlaceOrder($input: PlaceOrderInput!) {
    result: placeOrder(input: $input) { userErrors { ...Refusal } replayed order { id } }
  }
  ${REFUSAL}`;

/** @type {Operation<T.OrdersQuery, T.OrdersQueryVariables>} */
export const ORDERS = /* GraphQL */ `
  query Orders { orders(first: 50) { nodes { id number status createdAt total { ...Price } } } }
  ${PRICE}`;

/** @type {Operation<T.ReadOrderQuery, T.ReadOrderQueryVariables>} */
export const READ_ORDER = /* GraphQL */ `
  query ReadOrder($id: ID!) { order(id: $id) { ...OrderView } }
  ${ORDER} ${PRICE}`;

/** @type {Operation<T.WatchOrderSubscription, T.WatchOrderSubscriptionVariables>} */
export const WATCH_ORDER = /* GraphQL */ `
  subscription WatchOrder($id: ID!) { orderUpdated(id: $id) { ...OrderView } }
  ${ORDER} ${PRICE}`;

/** @type {Operation<T.StartPaymentMutation, T.StartPaymentMutationVariables>} */
export const START_PAYMENT = /* GraphQL */ `
  mutation StartPayment($input: StartPaymentInput!) {
    result: startPayment(input: $input) { userErrors { ...Refusal } }
  }
  ${REFUSAL}`;

/** @type {Operation<T.CompleteTestPaymentMutation, T.CompleteTestPaymentMutationVariables>} */
export const COMPLETE_PAYMENT = /* GraphQL */ `
  mutation CompleteTestPayment($input: CompleteTestPaymentInput!) {
    result: completeTestPayment(input: $input) { userErrors { ...Refusal } order { ...OrderView } }
  }
  ${REFUSAL} ${ORDER} ${PRICE}`;

/** @type {Operation<T.CancelOrderMutation, T.CancelOrderMutationVariables>} */
export const CANCEL_ORDER = /* GraphQL */ `
  mutation CancelOrder($input: CancelOrderInput!) {
    result: cancelOrder(input: $input) { userErrors { ...Refusal } order { ...OrderView } }
  }
  ${REFUSAL} ${ORDER} ${PRICE}`;

/** @type {Operation<T.UpdateRemarkMutation, T.UpdateRemarkMutationVariables>} */
export const UPDATE_REMARK = /* GraphQL */ `
  mutation UpdateRemark($input: UpdateRemarkInput!) {
    result: updateRemark(input: $input) { userErrors { ...Refusal } order { ...OrderView } }
  }
  ${REFUSAL} ${ORDER} ${PRICE}`;

/** @type {Operation<T.CreateProductMutation, T.CreateProductMutationVariables>} */
export const CREATE_PRODUCT = /* GraphQL */ `
  mutation CreateProduct($input: CreateProductInput!) {
    result: createProduct(input: $input) { userErrors { ...Refusal } product { id version variants { nodes { id } } } }
  }
  ${REFUSAL}`;

/** @type {Operation<T.UpdateProductMutation, T.UpdateProductMutationVariables>} */
export const UPDATE_PRODUCT = /* GraphQL */ `
  mutation UpdateProduct($input: UpdateProductInput!) {
    result: updateProduct(input: $input) { userErrors { ...Refusal } replayed }
  }
  ${REFUSAL}`;

/** @type {Operation<T.CreateFlashSaleMutation, T.CreateFlashSaleMutationVariables>} */
export const CREATE_SALE = /* GraphQL */ `
  mutation CreateFlashSale($input: CreateFlashSaleInput!) {
    result: createFlashSale(input: $input) { userErrors { ...Refusal } flashSale { id } }
  }
  ${REFUSAL}`;

/** @type {Operation<T.WatchStockSubscription, T.WatchStockSubscriptionVariables>} */
export const WATCH_STOCK = /* GraphQL */ `
  subscription WatchStock($variantId: ID!) { stockChanged(variantId: $variantId) { quantityAvailable } }`;

/** @type {Operation<T.AuditQuery, T.AuditQueryVariables>} */
export const AUDIT = /* GraphQL */ `
  query Audit($variantId: ID!) {
    audit { invariant breaches }
    node(id: $variantId) { __typename ... on Variant { stock } }
  }`;
